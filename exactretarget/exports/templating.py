"""The Jinja2 environment of every format."""

from collections.abc import Callable
from typing import Any

import jinja2


def fill(template: str, filters: dict[str, Callable[..., Any]], **values: Any) -> str:
    """Braces belong to LaTeX, Lean and CSS, so a template says <% statement %>, << value >> and <# comment #>."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or "", template.rpartition("/")[0]),
        autoescape=jinja2.select_autoescape(["html.j2", "svg.j2"]),
        undefined=jinja2.StrictUndefined,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(filters)
    return environment.get_template(template.rpartition("/")[2]).render(values)
