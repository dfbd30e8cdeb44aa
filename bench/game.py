"""Cold and no-change cooks of a real game, or of the sample game where there is no corpus."""

from measure import CORPUS, GALLEY, ROOT, measure, median, show, writable_copy


def run(scratch):
    game = CORPUS / "game" if (CORPUS / "game").is_dir() else ROOT / "examples" / "sample-game"
    show("project", game)
    copies = [writable_copy(game, scratch / str(index)) for index in range(3)]
    show("cold cook, median of 3", median([measure(GALLEY, "cook", copy) for copy in copies]))
    show("nothing changed, median of 11", median([measure(GALLEY, "cook", copies[0]) for _ in range(11)]))
