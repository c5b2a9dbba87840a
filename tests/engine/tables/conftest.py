import pytest

from trimtab.api.inputs.tables import TableOptions, read_table
from trimtab.errors import InputError


@pytest.fixture
def read(tmp_path, rules):
    """Read text or bytes as a file. Other keywords are the options."""

    def call(content, name="table.csv", *, using=read_table, rules=rules, strict=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        more = {} if strict is None else {"strict": strict}
        return using(path, options=TableOptions(**options), rules=rules, **more)

    return call


@pytest.fixture
def refusal(read):
    """The message with which it is refused."""

    def call(*args, **options):
        with pytest.raises(InputError) as refused:
            read(*args, **options)
        assert refused.value.file and refused.value.remedy
        return str(refused.value)

    return call
