from exactretarget.paper.temple import Observation, Temple

NOTHING, KEY, SWORD = (0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)


def test_staying_gives_the_key_or_nothing():
    assert Temple().feature_counts()[0] == {NOTHING: 4, KEY: 2}


def test_coming_back_with_a_sword_proves_having_left():
    assert Observation("platform", True, SWORD) in Temple().O_leave
    assert Observation("platform", True, SWORD) not in Temple(pits=True).O_leave


def test_coming_back_empty_handed_looks_like_staying():
    temple, back = Temple(), Observation("platform", True, NOTHING)
    assert back in temple.O_stay and temple.paths[back, True] > 0 < temple.paths[back, False]


def test_the_door_needs_the_key():
    # To the ledge, take the key, back, open the door, and only then through it.
    assert (Temple(horizon=4).O_leave, Temple(horizon=5).O_leave) == ([], [Observation("hall", False, NOTHING)])
