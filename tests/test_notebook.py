"""The example notebook runs, and shows its results as more than text."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import ROOT


@pytest.mark.slow
def test_the_tour_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "tour.ipynb", 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [cell.outputs[-1] for cell in notebook.cells if cell.cell_type == "code"]
    proof, counterexample, frame, table, chance, plot, latex = outputs
    assert (
        "Degree 3, tendency 3" in proof.data["text/html"] and "theta=(0, 0, 0, 0)" in counterexample.data["text/plain"]
    )
    assert "degree_lower" in frame.data["text/html"] and "0 &lt; bonus &lt;= 1" in table.data["text/html"]
    assert "cases" in chance.data["text/latex"] and "image/png" in plot.data and r"\end{proof}" in latex.text
