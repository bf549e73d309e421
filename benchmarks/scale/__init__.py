"""Times every page, API read, job and command in projects of up to a million posts.

python -m benchmarks.scale build FOLDER DATA     # kept in FOLDER, for the others
python -m benchmarks.scale requests FOLDER
python -m benchmarks.scale team FOLDER
python -m benchmarks.scale commands FOLDER
python -m benchmarks.scale report FOLDER
"""

NAME = "storm"  # of the project
