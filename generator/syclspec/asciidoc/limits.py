"""What the reader refuses. Each limit is far above any real spec."""

MAX_INCLUDE_DEPTH = 16
MAX_INCLUDES = 1_000
MAX_TOTAL_CHARACTERS = 16 * 2**20  # of a document with all its includes
MAX_LINES = 500_000  # likewise
MAX_ATTRIBUTE_CHARACTERS = 8_192  # of one value
MAX_ATTRIBUTE_EXPANSION = 16 * 2**20  # of all references together
MAX_NESTING = 32  # blocks, lists and tables within each other
MAX_SPAN = 100  # columns or rows that one cell covers, and copies of it
MAX_COLUMNS = 1_000
MAX_CELLS = 200_000  # in a document
