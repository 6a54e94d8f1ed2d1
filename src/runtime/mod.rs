//! Embeds the Python packages of the top-level `runtime/` folder, which run in the sandbox.
