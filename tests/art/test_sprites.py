import pytest
from rich.cells import cell_len

from tomville.art.frames import AGENT, POSES, Run
from tomville.art.painting import paint
from tomville.art.pets import PETS, default_pet, portrait
from tomville.art.sprites import STYLES, Wardrobe
from tomville.art.themes import load_theme
from tomville.art.widths import width

SIZES = {"emoji": ((4, 2), (4, 2)), "ascii": ((8, 3), (4, 2)), "blocks": ((8, 4), (4, 2))}


def wardrobe_with(folder, name, text):
    (folder / name).parent.mkdir()
    (folder / name).write_text(text)
    return Wardrobe(folder)


def face(sprite):
    return sprite.frame("standing")[0].text


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_each_built_in_pet_has_a_look_of_its_own_and_every_pose(tmp_path, style, small):
    wardrobe = Wardrobe(tmp_path)
    sprites = [wardrobe.sprite(pet, style, small=small) for pet in PETS]
    assert wardrobe.complaints == []
    assert len({sprite.frame("standing") for sprite in sprites}) == 8
    for sprite in sprites:
        assert (sprite.width, sprite.height) == SIZES[style][small]
        assert len({sprite.poses[pose] for pose in POSES}) == len(POSES)
        assert all(len(set(sprite.poses[pose])) > 1 for pose in ("walking", "typing", "jumping"))


def test_the_listed_emoji_are_the_drawn_ones_and_two_cells_wide(tmp_path):
    assert {pet: face(Wardrobe(tmp_path).sprite(pet, "emoji")) for pet in PETS} == PETS
    portraits = [*map(portrait, [*PETS, "owl"]), *(portrait(f"{kind:x}000000") for kind in range(16))]
    assert {(cell_len(emoji), width(emoji)) for emoji in portraits} == {(2, 2)}


def test_two_cells_stand_for_a_pet_in_each_style(tmp_path):
    faces = [Wardrobe(tmp_path).tiny("fox", style) for style in STYLES]
    assert faces == [(Run(0, 0, "🦊", AGENT),), (Run(0, 0, "><", AGENT),), (Run(0, 0, "▙▟", "#ff7a33"),)]


def test_default_pets_start_over_after_the_last():
    assert [default_pet(position) for position in (0, 1, 8)] == ["cat", "dog", "cat"]


def test_a_pet_that_walks_left_is_mirrored(tmp_path):
    sprite = wardrobe_with(tmp_path, "owl/emoji.txt", "▙/🦉\n<\n").sprite("owl", "emoji")
    assert sprite.frame("walking", left=True) == (Run(0, 0, "🦉\\▟", AGENT), Run(3, 1, ">", AGENT))


def test_a_users_pet_overrides_the_built_in_one_in_both_sizes_of_that_style(tmp_path):
    wardrobe = wardrobe_with(tmp_path, "cat/ascii.txt", "=oo=\n")
    assert [face(wardrobe.sprite("cat", "ascii", small=small)) for small in (False, True)] == ["=oo="] * 2
    assert face(wardrobe.sprite("cat", "emoji")) == "🐱"


def test_a_large_pet_is_shrunk_or_stood_in_for_where_a_small_one_is_needed(tmp_path):
    rows = ["R" * 16] * 8 + ["B" * 8 + "." * 8] * 8
    drawing = "\n".join(["[pixels]", *rows, "[palette]", 'R = "#ff0000"', 'B = "#0000ff"'])
    wardrobe = wardrobe_with(tmp_path, "ogre/blocks.txt", drawing)
    (tmp_path / "ogre/ascii.txt").write_text("x" * 20)
    assert wardrobe.sprite("ogre", "blocks", small=True).frame("standing") == (
        Run(0, 0, "▀▀▀▀", "#ff0000", "#ff0000"),
        Run(0, 1, "▀▀", "#0000ff", "#0000ff"),
    )
    assert wardrobe.sprite("ogre", "ascii", small=True) == wardrobe.sprite("cat", "ascii", small=True)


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


def test_paint_gives_the_agents_colour_and_the_themes_shades(tmp_path):
    frame = Wardrobe(tmp_path).sprite("fox", "blocks").frame("standing")

    def colours(theme):
        return {each for run in paint(frame, load_theme(theme), "#123456") for each in run[3:] if each}

    assert {"#123456", "#ff7a33"} <= colours("night")
    for colour in colours("green-screen") - {"#123456"}:
        red, green, blue = bytes.fromhex(colour[1:])
        assert green > max(red, blue)


def test_without_colour_a_pixel_pet_keeps_its_eyes(tmp_path):
    drawing = '[pixels]\nFFFF\nKFFK\n[palette]\nF = "#ffcc00"\nK = "#101010"'
    frame = wardrobe_with(tmp_path, "owl/blocks.txt", drawing).sprite("owl", "blocks").frame("standing")
    assert "".join(run.text for run in paint(frame, load_theme("night"), "#ffffff", True)) == "▀██▀"
