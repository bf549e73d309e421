"""How large a file may be. Each limit is far above real use, and keeps memory and time bounded."""

MB, GB = 1 << 20, 1 << 30

FILE_BYTES = 4 * GB  # packed or unpacked
UPLOAD_BYTES = GB
REQUEST_BYTES = UPLOAD_BYTES + MB  # with the form around the file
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
