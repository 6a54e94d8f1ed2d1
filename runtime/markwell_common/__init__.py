"""Code shared by drivers. `encoder` and `prompts` need Python 3; the rest also runs on 2."""
