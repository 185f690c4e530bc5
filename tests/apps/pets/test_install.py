"""Pets from a folder or a git repository."""

import pytest

from tests.cli.running import data, refusal


@pytest.fixture(params=["folder", "git"])
def pack(request, sandbox):
    """Makes a source of these files. A value that is a path becomes a link."""

    def make(files):
        for name, content in files.items():
            (path := sandbox.project / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode()) if isinstance(content, str) else path.symlink_to(content)
            if path.suffix == ".sh":
                path.chmod(0o755)
        if request.param == "folder":
            return sandbox.project
        sandbox.git("init")
        sandbox.git("add", ".")
        sandbox.git("commit", "-m", "Add pets")
        return sandbox.project.as_uri()

    return make


def installed(sprites):
    return {str(path.relative_to(sprites)): path.read_text() for path in sprites.rglob("*") if path.is_file()}


def test_only_sprite_files_come_in_and_no_link_is_followed(sandbox, sprites, pack):
    (sandbox.home / "private").mkdir()
    (sandbox.home / "private/ascii.txt").write_text("mine")
    source = pack(
        {
            "owl/ascii.txt": "\ufeffOvvO\r\n",
            "owl/install.sh": "exit 1",
            "owl/blocks.txt": sandbox.home / "private/ascii.txt",
            "linked": sandbox.home / "private",
            "sprites/bee/emoji.txt": "🐝\n",
            ".hidden/ascii.txt": "oo",
        }
    )
    assert data("pets", "install", source)["pets"] == ["owl", "bee"]
    assert installed(sprites) == {"owl/ascii.txt": "OvvO\n", "bee/emoji.txt": "🐝\n"}


def test_a_source_that_is_one_pet_gives_it_its_name(sandbox, pack):
    assert data("pets", "install", pack({"ascii.txt": "OvvO"}))["pets"] == [sandbox.project.name]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"yak/ascii.txt": "a\tb"}, "yak/ascii.txt: line 1, column 2"),
        ({"yak/ascii.txt": "x" * 600_000}, "512 KiB"),
        ({"a yak/ascii.txt": "oo"}, "`a yak` cannot be a pet's name"),
        ({"more/owl/ascii.txt": "oo"}, "two pets of one name"),
    ],
)
def test_one_bad_pet_stops_all_unless_it_is_left_out(sprites, pack, files, words):
    source = pack({"owl/ascii.txt": "OvvO", "bee/ascii.txt": "8)"} | files)
    assert words in refusal("pets", "install", source)["message"]
    assert not sprites.exists()
    assert data("pets", "install", source, "--only", "bee")["pets"] == ["bee"]


def test_a_pet_of_the_users_is_replaced_only_by_force(sprites, pack):
    data("pets", "new", "owl", "--from", "cat")
    source, before = pack({"bee/ascii.txt": "8)", "owl/ascii.txt": "OvvO"}), installed(sprites)
    assert refusal("pets", "install", source)["code"] == "exists"
    assert installed(sprites) == before
    data("pets", "install", source, "--force")
    assert installed(sprites)["owl/ascii.txt"] == "OvvO"


def test_a_source_that_names_a_program_or_nothing_is_refused(sandbox):
    for source in ("ext::touch ran", "--upload-pack=touch ran", "nowhere"):
        assert refusal("pets", "install", "--", source)["code"] == "no_source"
    assert "git failed" in refusal("pets", "install", (sandbox.home / "none").as_uri())["message"]
    assert refusal("pets", "install", ".")["code"] == "no_pet"
