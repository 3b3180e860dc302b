"""Small models, awkward labels and a reader of HTML, for the tests of pages."""

from functools import cache
from html.parser import HTMLParser

from refimpl import bottle, signature
from refimpl.experiments import bottle as bottle_experiment
from refimpl.files.depth import write_depth
from refimpl.files.images import write_image
from refimpl.files.models import save_model
from refimpl.files.trajectories import write_trajectory
from refimpl.network.random import SplitMix64
from refimpl.synthetic import bottles, depth, signatures

LABEL = '<b>&"약'
LARGEST_PAGE = 3_000_000


@cache
def bottle_example(**settings):
    """A model in which one kind is called LABEL, and a new photograph of that kind."""
    kinds = bottles.catalogue(2)
    views = list(bottles.views(kinds, "train"))
    labels = [LABEL if view.label == kinds[0].name else view.label for view in views]
    model = bottle.train([view.image for view in views], labels, bottle.Settings(**settings))
    return model, bottles.photograph(kinds[0], 2.5, seed=1, split="test")


@cache
def signature_example():
    """A model in which one writer is called LABEL, a new path of theirs, and one of "zi"."""
    random = SplitMix64(0)
    people = signatures.writers(random)
    data = signatures.samples(people, 12, random)
    model = signature.train(data.paths, [LABEL if each == "leaf" else each for each in data.labels])
    return model, signatures.sign(people["leaf"], random), signatures.sign(people["zi"], random)


def write_inputs(folder):
    """Both models, a photograph, a path, and frames in which LABEL and then "zi" sign."""
    (bottles_model, photograph), (signatures_model, *paths) = bottle_example(), signature_example()
    save_model(folder / "bottles.npz", bottles_model)
    save_model(folder / "signatures.npz", signatures_model)
    write_image(folder / "photograph.png", photograph)
    write_trajectory(folder / "path.csv", paths[0])
    for number, frame in enumerate(depth.sequence(paths, SplitMix64(0))):
        write_depth(folder / "frames" / f"{number}.npy", frame)
    return folder


def small_bottle_results():
    return bottle_experiment.reproduce(kinds=4, settings=bottle.Settings(label_side=64, epochs=20))


class Reading(HTMLParser):
    """Each element of a page as (name, attributes, text), in the order in which they end."""

    def __init__(self, markup):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(markup)
        assert not self._open

    def handle_starttag(self, name, attributes):
        self._open.append((name, dict(attributes), []))
        if name in ("br", "input", "link", "meta"):
            self.handle_endtag(name)

    def handle_endtag(self, name):
        opened, attributes, parts = self._open.pop()
        assert opened == name
        self.elements.append((name, attributes, "".join(parts)))
        self.handle_data("".join(parts))

    def handle_data(self, data):
        if self._open:
            self._open[-1][2].append(data)

    def texts(self, wanted):
        return [text for name, _, text in self.elements if name == wanted]
