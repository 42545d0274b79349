"""What the browser may load and run: this host's own files, and nothing that a document or an answer names."""

import base64
import hashlib
import re

# The pages are our own build's output, so a pattern is enough to find their scripts.
_INLINE_SCRIPT = re.compile(rb"<script\b[^>]*>(.*?)</script>", re.DOTALL)

_DIRECTIVES = (
    "default-src 'none'",
    "connect-src 'self'",
    "worker-src 'self'",
    # Radix places its menus with inline styles. A style can fetch nothing that the other directives forbid.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)


def security_headers(page: bytes = b"") -> dict[str, str]:
    """Scripts get these too, as a worker obeys the policy that came with its own script."""
    hashes = dict.fromkeys(_hash(script) for script in _INLINE_SCRIPT.findall(page) if script)
    # pdf.js decodes JPEG 2000 and colour profiles in WebAssembly.
    scripts = " ".join(["script-src 'self' 'wasm-unsafe-eval'", *hashes])
    return {
        "content-security-policy": "; ".join([*_DIRECTIVES, scripts]),
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
    }


def _hash(script: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'"
