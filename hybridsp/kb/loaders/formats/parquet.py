"""The table in a Parquet file, and those nested in it."""

from pathlib import Path

from hybridsp.errors import FileError
from hybridsp.files import check_expansion, reading
from hybridsp.kb.loaders.formats.nested import Unnester
from hybridsp.kb.loaders.limits import check_cells
from hybridsp.kb.loaders.tables.columns import RawColumn
from hybridsp.kb.loaders.tables.table import Table

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(path: Path) -> list[Table[RawColumn]]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise FileError(f"{path}: to read Parquet, pip install 'hybridsp[parquet]'") from error

    fields = {}
    try:
        with reading(path), pq.ParquetFile(path) as file:
            about = file.metadata
            groups = [about.row_group(number) for number in range(about.num_row_groups)]
            chunks = (group.column(n) for group in groups for n in range(group.num_columns))
            check_cells(sum(chunk.num_values for chunk in chunks), path)
            check_expansion(path, path.stat().st_size, sum(g.total_byte_size for g in groups))
            table = file.read()
        for name, column in zip(table.column_names, table.columns, strict=True):
            if name in fields:
                raise FileError(f"{path}: two columns are named {name!r}")
            if pa.types.is_timestamp(column.type):  # Python has no nanoseconds
                column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
            elif pa.types.is_float32(column.type):  # 0.1, and not 0.10000000149
                column = column.cast(pa.string()).cast(pa.float64())
            if name != _PANDAS_INDEX or not pa.types.is_integer(column.type):
                fields[name] = column.to_pylist(maps_as_pydicts="strict")
    except (pa.ArrowException, ValueError, OverflowError, KeyError) as error:
        raise FileError(f"{path}: not readable as Parquet: {error}") from error
    unnester = Unnester(path, "row")
    unnester.add(path.stem, fields, range(1, table.num_rows + 1))
    return unnester.tables
