from pathlib import Path

from syclspec.documents import to_json
from syclspec.files import write_atomically
from syclspec.schemas import DOCUMENTS, derive

for name in DOCUMENTS:
    write_atomically(Path(__file__).with_name(f"{name}.schema.json"), to_json(derive(name)))
