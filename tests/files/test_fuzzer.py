from marchland.importers import dpjudge
from tools.fuzz.__main__ import fuzz


def test_the_fuzzer_keeps_the_file_that_a_reader_fails_on(tmp_path, monkeypatch):
    monkeypatch.setattr(dpjudge, "read", lambda *_: [][0])
    found = fuzz(["dpjudge"], 0.3, 1, tmp_path)
    assert [folder.name.split("-")[:2] for folder in found] == [["dpjudge", "IndexError"]]
    assert b"ABUTS" in (found[0] / "woods.map").read_bytes()
