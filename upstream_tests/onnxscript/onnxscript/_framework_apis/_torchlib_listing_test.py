# Copyright (c) Microsoft Corporation.
# Licensed under the MIT License.
from __future__ import annotations

import unittest

from onnxscript._framework_apis import torch_2_5


class TorchlibListingTest(unittest.TestCase):
    def test_domain_is_that_of_the_function_ir(self):
        metas = torch_2_5.get_torchlib_ops()
        kinds = {(type(meta.function), meta.is_complex): meta for meta in metas}
        self.assertGreaterEqual(len(kinds), 3)
        for meta in kinds.values():
            self.assertEqual(meta.domain, meta.function.function_ir.domain)

    def test_every_function_has_a_signature(self):
        for meta in torch_2_5.get_torchlib_ops():
            signature = meta.function.op_signature
            self.assertEqual(signature.name, meta.name)
            self.assertIs(meta.function.op_signature, signature)


if __name__ == "__main__":
    unittest.main()
