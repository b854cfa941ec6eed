"""Saving explorers as still pictures. A stored widget would reopen as an error, since its kernel is gone."""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Remove the widget from each output that also holds a picture of it."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                output["data"].pop(WIDGET_VIEW, None)


def before_saving(model: dict[str, Any], **details: Any) -> None:
    """The hook that Jupyter's server calls with each file that it is about to save."""
    if model.get("type") == "notebook":
        keep_stills(model["content"])
