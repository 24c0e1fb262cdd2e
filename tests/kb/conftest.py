import pytest

from hybridsp.kb.loaders.loading import load_facts
from hybridsp.logic.values import Entity


class Loaded:
    """Facts with each entity shown as `<label>`, to tell it from text."""

    def __init__(self, facts):
        self.facts = facts
        self.rows = {
            str(predicate): {tuple(map(self.show, row)) for row in rows}
            for predicate, rows in facts.rows.items()
        }

    def show(self, value):
        return f"<{self.facts.labels.get(value, value)}>" if isinstance(value, Entity) else value

    def members(self, name):
        return {member for (member,) in self.rows[f"{name}/1"]}

    def values(self, name):
        return dict(self.rows[f"{name}/2"])


@pytest.fixture
def load(tmp_path):
    """Write files, given as `name_suffix=text`, and load them."""

    def write_and_load(**files):
        paths = [tmp_path / ".".join(name.rsplit("_", 1)) for name in files]
        for path, text in zip(paths, files.values(), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Loaded(load_facts(paths))

    return write_and_load
