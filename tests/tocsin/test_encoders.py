"""`tocsin encoders fetch`."""

import shutil

import transformers
from click.testing import CliRunner

from learning import encoders, vectors
from tocsin import cli


def test_it_readies_an_encoder_for_serving_and_only_fetches_a_writer(db, encoder, tmp_path):
    writer = str(shutil.copytree(encoder, tmp_path / "writer"))
    config = transformers.T5Config(d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2)
    transformers.T5ForConditionalGeneration(config).save_pretrained(writer)
    result = CliRunner().invoke(cli.main, ["encoders", "fetch", encoder, writer])
    assert (result.exit_code, f"is in {writer}" in result.stdout) == (0, True)
    exported = [encoders.is_exported(each, vectors.encoders_folder()) for each in (encoder, writer)]
    assert exported == [True, False]
