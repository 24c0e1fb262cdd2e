"""The multi-task sequence-to-sequence parser of Shao et al. (2019), with constrained decoding.

`settings` is cheap to import. The other modules load torch, and `pretrained` loads transformers.
"""
