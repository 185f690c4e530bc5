import pytest
from rich.cells import cell_len

from tomville.art.pets import PETS, default_pet
from tomville.art.sprite_files import Run, parse_sprite
from tomville.art.sprites import STYLES, Wardrobe

OWL = """\
# shape        # colours
 ▟▀▀▙           BBBB
 ▜▄▄▛           B  Y
---
 ▟▀▀▙           BBBB
  ▄▄             YY

[palette]
B = "#885522"   # feathers
Y = "#ffcc00"
"""


def wardrobe_with(folder, name, text):
    (folder / name).parent.mkdir()
    (folder / name).write_text(text)
    return Wardrobe(folder)


def face(sprite):
    return sprite.frames[0][0].text


@pytest.mark.parametrize("style", STYLES)
def test_each_built_in_pet_has_a_face_of_its_own_and_a_walk(tmp_path, style):
    wardrobe = Wardrobe(tmp_path)
    sprites = [wardrobe.sprite(pet, style) for pet in PETS]
    assert wardrobe.complaints == []
    assert len({face(sprite) for sprite in sprites}) == 8
    assert all(len(set(sprite.frames)) > 1 for sprite in sprites)


def test_the_listed_emoji_are_the_drawn_ones_and_two_cells_wide(tmp_path):
    assert {pet: face(Wardrobe(tmp_path).sprite(pet, "emoji")) for pet in PETS} == PETS
    assert {cell_len(emoji) for emoji in PETS.values()} == {2}


def test_default_pets_start_over_after_the_last():
    assert [default_pet(position) for position in (0, 1, 8)] == ["cat", "dog", "cat"]


def test_the_colour_grid_paints_the_shape_and_a_space_leaves_it_plain():
    owl = parse_sprite(OWL)
    assert (owl.width, owl.height, len(owl.frames)) == (4, 2, 2)
    assert owl.frames[0][1:] == (Run(0, 1, "▜", "#885522"), Run(1, 1, "▄▄", None), Run(3, 1, "▛", "#ffcc00"))


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("", "a frame is empty"),
        ("ab\ncd\n---\nab\n", "line 4: this frame has 1 rows"),
        (OWL.replace("B  Y", "B  Z"), "line 3: the colour `Z`"),
        (OWL.replace("#ffcc00", "yellow"), "`Y` must be one letter with a colour"),
        ('ab\n[palette]\nB = "#885522"', "no grid of colour letters"),
        ("a\x1b[2Jb\n", "line 1: terminals disagree"),
        ("x" * 40, "at most 32"),
    ],
)
def test_a_mistake_in_a_sprite_is_named(text, mistake):
    with pytest.raises(ValueError, match=mistake):
        parse_sprite(text)


def test_a_users_pet_overrides_the_built_in_one(tmp_path):
    assert face(wardrobe_with(tmp_path, "cat/emoji.txt", "🐯\n").sprite("cat", "emoji")) == "🐯"


@pytest.mark.parametrize("emoji", ["🧑\u200d💻", "\U0001f6cb", "\u26a0\ufe0f", "☺"])
def test_an_emoji_of_doubtful_width_gives_way_to_ascii(tmp_path, emoji):
    wardrobe = wardrobe_with(tmp_path, "owl/emoji.txt", emoji)
    (tmp_path / "owl/ascii.txt").write_text("OvvO")
    assert face(wardrobe.sprite("owl", "emoji")) == "OvvO"
    assert "owl/emoji.txt" in wardrobe.complaints[0]


@pytest.mark.parametrize("pet", ["dragon", "../sprites/dog"])
def test_the_cat_stands_in_for_a_pet_that_does_not_exist(tmp_path, pet):
    wardrobe = Wardrobe(tmp_path)
    assert face(wardrobe.sprite(pet, "emoji")) == "🐱"
    assert pet in wardrobe.complaints[0]
