"""What the browser draws for a pet."""

import pytest

from tomville.art.fine import fine_pet, fine_raster
from tomville.art.frames import AGENT, POSES
from tomville.art.pets import PETS, dna_of
from tomville.art.rasters import doubled
from tomville.art.sprites import Wardrobe, mistakes_in
from tomville.art.themes import load_theme

SHIRT, RED = "#123456", "#ff0000"
PALETTE = f'\n[palette]\nR = "{RED}"\nA = "agent"\n'
DOT = "[pixels]\nR.\n.A" + PALETTE


def wardrobe_with(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return Wardrobe(folder)


def drawn(wardrobe, pet, theme="night", **options):
    return fine_pet(wardrobe, pet, SHIRT, load_theme(theme), **options)


def letters(pet):
    return [
        "".join({RED: "R", SHIRT: "A", "": "."}[each] for each in row) for row in pet.poses["standing"][0]
    ]


@pytest.mark.parametrize("small", [False, True])
def test_each_built_in_pet_has_its_own_art_in_every_pose_and_wears_its_agents_colour(tmp_path, small):
    wardrobe = Wardrobe(tmp_path)
    for pet in PETS:
        raster, coarse = fine_raster(wardrobe, pet, small=small), wardrobe.sprite(pet, "blocks", small=small)
        assert list(raster) == list(POSES)
        assert drawn(wardrobe, pet, small=small)[:2] == (coarse.width, coarse.height)
        for pose, loop in raster.items():
            assert any(frame != loop[0] for frame in loop), f"{pet} does not move while {pose}"
            assert all(any(AGENT in row for row in frame) for frame in loop)
            assert loop[0] != doubled(coarse)[pose][0]
    assert wardrobe.complaints == []


def test_a_theme_of_shades_recolours_all_but_the_agents_colour(tmp_path):
    plain, tinted = (
        drawn(Wardrobe(tmp_path), "fox", theme).poses["typing"][0] for theme in ("night", "game-boy")
    )
    tint = load_theme("game-boy").tint
    assert tinted != plain
    assert tinted == tuple(tuple(tint(c) if c not in ("", SHIRT) else c for c in row) for row in plain)


def test_blocks_that_replace_a_built_in_pet_are_doubled_and_hide_its_fine_art(tmp_path):
    wardrobe = wardrobe_with(tmp_path, {"cat/blocks.txt": DOT})
    for small in (False, True):
        assert letters(drawn(wardrobe, "cat", small=small)) == ["RR..", "RR..", "..AA", "..AA"]
    assert not any("fine" in path.name for path in wardrobe.files("cat"))


def test_quarter_blocks_keep_their_shape_and_a_stray_character_is_a_dot(tmp_path):
    wardrobe = wardrobe_with(tmp_path, {"owl/blocks.txt": "▚o"})
    assert letters(drawn(wardrobe, "owl")) == ["A...", "A.AA", ".AAA", ".A.."]


def test_a_users_fine_art_is_drawn_as_it_is_and_halved_for_a_terminal_that_has_nothing_else(tmp_path):
    wardrobe = wardrobe_with(tmp_path, {"owl/fine.txt": "[pixels]\nRRAR\nRRAA" + PALETTE})
    assert letters(drawn(wardrobe, "owl")) == ["....", "....", "RRAR", "RRAA"]
    assert [run.colour for run in wardrobe.sprite("owl", "blocks").frame("standing")] == [RED, AGENT]
    assert wardrobe.complaints == []


def test_a_large_pet_is_scaled_down_for_a_crowd(tmp_path):
    wardrobe = wardrobe_with(tmp_path, {"ogre/blocks.txt": "[pixels]\n" + ("R" * 16 + "\n") * 16 + PALETTE})
    assert drawn(wardrobe, "ogre")[:2] == (16, 8)
    assert letters(drawn(wardrobe, "ogre", small=True)) == ["R" * 8] * 8


def test_a_pet_in_characters_is_played_by_an_avatar_of_its_kind(tmp_path):
    files = {"hare/emoji.txt": "🐰", "owl/ascii.txt": "OvO", "dog/ascii.txt": "UoU", "cat/blocks.txt": "=o="}
    wardrobe, plain = wardrobe_with(tmp_path, files), Wardrobe(tmp_path / "none")
    assert drawn(wardrobe, "hare") == drawn(plain, "3" + dna_of("hare")[1:])
    assert drawn(wardrobe, "owl") == drawn(plain, dna_of("owl"))
    assert drawn(wardrobe, "dog") == drawn(plain, "dog")
    assert drawn(wardrobe, "cat") == drawn(plain, dna_of("cat"))


def test_an_avatar_takes_a_built_in_pets_room_and_differs_in_each_pose(tmp_path):
    large, small = (drawn(Wardrobe(tmp_path), "5110a96", small=small) for small in (False, True))
    assert (large[:2], small[:2]) == ((8, 4), (4, 2))
    assert len(set(large.poses.values())) == len(POSES)


def test_a_broken_file_is_skipped_with_a_complaint(tmp_path):
    files = {"owl/fine.txt": "(o,o)", "owl/blocks.txt": DOT, "ogre/blocks.txt": "[pixels]\nX"}
    wardrobe = wardrobe_with(tmp_path, files)
    assert letters(drawn(wardrobe, "owl"))[0] == "RR.."
    assert drawn(wardrobe, "ogre") == drawn(wardrobe, "../owl") == drawn(wardrobe, "cat")
    assert "[pixels]" in mistakes_in(tmp_path / "owl/fine.txt")[0].text
    assert all(name in " ".join(wardrobe.complaints) for name in ("owl/fine.txt", "ogre/blocks.txt"))


def test_a_wardrobe_notices_a_new_a_changed_and_a_removed_file(tmp_path):
    wardrobe = Wardrobe(tmp_path)
    built_in = wardrobe.sprite("cat", "blocks")
    for text, width in ((DOT, 2), ("[pixels]\nRRRR" + PALETTE, 4)):
        assert not wardrobe.refresh()
        wardrobe_with(tmp_path, {"cat/blocks.txt": text})
        assert wardrobe.refresh()
        assert wardrobe.sprite("cat", "blocks").width == width
    (tmp_path / "cat/blocks.txt").unlink()
    assert wardrobe.refresh()
    assert wardrobe.sprite("cat", "blocks") == built_in
