"""How large a file may be. Each limit is far above real use, and keeps memory and time bounded."""

MB = 1 << 20

FILE_BYTES = 1024 * MB
REQUEST_BYTES = FILE_BYTES + MB  # with the form around the file
UNPACKED_BYTES = 4096 * MB
UNPACKED_RATIO = 200  # text packs about tenfold; a bomb, a thousandfold
WORKBOOK_BYTES = 200 * MB  # unpacked: a sheet is held in memory
WORKBOOK_CELLS = 8_000_000
FILES_IN_ARCHIVE = 1000
ROWS = 2_000_000
ROW_CHARACTERS = 8_000_000  # a row may be a page of 500 tweets
POST_CHARACTERS = 50_000
NAME_CHARACTERS = 150  # an annotator's name
ID_CHARACTERS = 240
NESTING = 32
KEYS = 1000  # in the object around the rows
