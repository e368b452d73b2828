import pytest

from support import source_block
from syclspec.model.fact_text import describe_fact


@pytest.fixture
def facts_of(read):
    """The facts of a made-up synopsis and the words after it, as `syclspec model` shows them."""

    def facts_of(code, words):
        block = source_block(f"namespace sycl::ext::acme {{\n{code}\n}}")
        return [describe_fact(fact) for fact in read(f"{block}\n{words}\n").facts]

    return facts_of
