import hashlib
import random
from xml.etree import ElementTree

import pytest

from tomville.art.avatars import Avatar
from tomville.art.frames import POSES
from tomville.art.pets import dna_of, is_dna
from tomville.art.sprites import Wardrobe
from tomville.art.svg import avatar_svg

DIGITS = "0123456789abcdef"


def picture(dna):
    return repr(Avatar(dna).portrait(walking=True)[0])


def test_a_name_and_a_dna_give_the_same_pet_in_every_release():
    assert dna_of("codex1") == "45fdb8d"
    every_part = "".join(repr(Avatar(digit * 7).portrait()[0]) for digit in DIGITS)
    assert hashlib.sha256(every_part.encode()).hexdigest()[:16] == "a53abbaf0140a93a"


@pytest.mark.parametrize("kind", DIGITS)
def test_changing_any_one_digit_changes_the_pet(kind):
    dna = kind + f"{random.Random(kind).getrandbits(24):06x}"
    relatives = {dna[:at] + digit + dna[at + 1 :] for at in range(7) for digit in DIGITS}
    assert len(set(map(picture, relatives))) == len(relatives)


def test_similar_names_get_unrelated_pets():
    dnas = [dna_of(f"worker{number}") for number in range(64)]
    assert all(map(is_dna, dnas))
    assert len(set(dnas)) == 64
    assert all(len({dna[at] for dna in dnas}) > 12 for at in range(7))


def test_an_avatar_can_be_worn_in_every_style_and_size(tmp_path):
    wardrobe = Wardrobe(tmp_path)
    for dna in (digit * 7 for digit in DIGITS):
        large, small = (wardrobe.sprite(dna, "emoji", small=small) for small in (False, True))
        assert [(large.width, large.height), (small.width, small.height)] == [(8, 4), (4, 2)]
        assert set(large.poses) == set(POSES)
        assert large == wardrobe.sprite(dna.upper(), "blocks")
        assert all(run.text.isascii() for run in wardrobe.sprite(dna, "ascii").frame("standing"))
    assert wardrobe.complaints == []


def test_the_svg_has_the_portraits_colours_and_walks_only_when_asked():
    still, walking = (ElementTree.fromstring(avatar_svg("5a1c8e3", walking=each)) for each in (False, True))
    colours = {colour for row in Avatar("5a1c8e3").portrait()[0] for colour in row if colour}
    assert {path.get("fill") for path in still.findall("{*}path")} == colours
    assert [len(each.findall(".//{*}animate")) for each in (still, walking)] == [0, 4]
