"""Finds an account's password. No error here quotes a file's line or a command's output."""

import io
import os
from pathlib import Path

from tomville.apps.email.accounts import Account, accounts_file
from tomville.base.errors import Problem
from tomville.base.paths import Ville
from tomville.base.repository import find_repository
from tomville.config.reading import read_text

_COMMAND_SECONDS = 60


def env_file(ville: Ville) -> Path:
    return ville.folder / ".env"


def variable_of(account: Account) -> str:
    return "EMAIL_PASSWORD_" + account.key.upper().replace("-", "_")


def source_of(account: Account) -> str:
    return "password" if account.password else "password_command" if account.password_command else ".env"


def password_of(ville: Ville, account: Account) -> str:
    return account.password or (
        _from_command(account) if account.password_command else _from_env(ville, account)
    )


def check_env_file(ville: Ville) -> None:
    from tomville.base.programs import git

    file = env_file(ville)
    if os.path.realpath(file) != str(file):
        raise Problem("env_linked", f"{file} is behind a symbolic link. Put the real file there.")
    if find_repository(ville.root) and git(ville.root, "ls-files", "--", ":(icase).tomville/.env"):
        raise Problem(
            "env_tracked",
            f"{file} is tracked by git, so no password is read from it. Run "
            "`git rm --cached .tomville/.env`, and change any password that was committed.",
        )


def _from_command(account: Account) -> str:
    import subprocess

    whose = f"The password_command of the account {account.key}"
    try:
        # At home, so that the project's files cannot stand in for a program that it names.
        done = subprocess.run(
            ["/bin/sh", "-c", account.password_command],
            cwd=Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_COMMAND_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Problem("no_password", f"{whose} did not end within {_COMMAND_SECONDS} seconds.") from None
    password = b"".join(done.stdout.splitlines()[:1]).decode(errors="replace")
    if done.returncode or not password:
        fault = f"exited with code {done.returncode}" if done.returncode else "printed no password"
        raise Problem("no_password", f"{whose} {fault}. Run it by hand to see why.")
    return password


def _from_env(ville: Ville, account: Account) -> str:
    from dotenv import dotenv_values

    file, variable = env_file(ville), variable_of(account)
    if os.path.lexists(file):
        check_env_file(ville)
    password = dotenv_values(stream=io.StringIO(read_text(file)), interpolate=False).get(variable)
    if not password:
        raise Problem(
            "no_password",
            f"The account {account.key} has no password. Give it `password` or `password_command` in "
            f"{accounts_file()}, or put a line {variable}='...' in {file}.",
        )
    if len(password.splitlines()) > 1:
        raise Problem("no_password", f"{variable} in {file} has a line break. Check its quotes.")
    return password
