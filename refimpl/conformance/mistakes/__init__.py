"""The known mistakes. Each says what the port does, how to mend it, and how to mimic it."""

from refimpl.conformance.mistakes import bottle, imaging, network, signature

MISTAKES = (*imaging.MISTAKES, *network.MISTAKES, *bottle.MISTAKES, *signature.MISTAKES)
