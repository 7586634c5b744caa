import re

from repro import divergence as command


def test_swin_diverges_at_its_attention(capsys):
    assert command.main(["layout", "swin"]) == 1
    head, table = capsys.readouterr().out.split("\n\n")
    assert head.startswith("First divergence: scaled_dot_product_attention")
    assert "not as recorded: strides" in head
    assert "modeling_swin.py:" in head
    rows = [re.split("  +", line) for line in table.splitlines()[1:]]
    strides = {row[0]: row[3] for row in rows}
    assert list(strides) == ["eager", "captured", "decomposed", "re-run"]
    assert strides["decomposed"] != strides["re-run"]
