"""From a stored file to an indexed document, whatever stops on the way."""
