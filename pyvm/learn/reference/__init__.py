"""What the page teaches from: a reference made from the VM's own records, and a gallery.

The examples are mnemonics, in the .evm files here. Each ends by stating its result, in a comment
that the tests hold it to.
"""

from pyvm.learn.reference.catalogue import entries
from pyvm.learn.reference.gallery import examples

__all__ = ["entries", "examples"]
