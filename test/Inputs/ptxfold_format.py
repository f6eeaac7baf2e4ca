"""lit's test format. It is a module because lit's workers must import it."""

import os
import tempfile

import lit.formats
import lit.Test


class AssemblingShTest(lit.formats.ShTest):
    """A test whose PTX could not be assembled may fail, but it cannot pass."""

    def execute(self, test, lit_config):
        with tempfile.NamedTemporaryFile("r", prefix="unassembled-") as notes:
            test.config.environment["PTXFOLD_UNASSEMBLED"] = os.path.abspath(notes.name)
            result = super().execute(test, lit_config)
            reasons = "".join(sorted(set(notes)))
        if reasons and result.code == lit.Test.PASS:
            return lit.Test.Result(lit.Test.UNSUPPORTED, reasons)
        return result
