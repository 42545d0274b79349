"""The API's description of itself, from which the web app's client is generated."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.routing import APIRoute
from fastapi_swagger import patch_fastapi
from pydantic import TypeAdapter

from leafwise_core.schemas.events import AnswerEvent
from leafwise_gateway.examples import example_replies

SCHEMAS = "#/components/schemas/"

_EXAMPLES = {
    401: ("The caller is not known.", "not_signed_in", "Sign in, or send an API key as a bearer token."),
    403: ("That is not allowed.", "assistant_off", "This site has no assistant for pages of this origin."),
    404: ("There is no such thing.", "document_not_found", "There is no document 7."),
    409: ("Not possible in the present state.", "not_indexed", "Document 7 is not indexed yet."),
    413: ("The body is too large.", "file_too_large", "The file is over the limit of 200 MB."),
    415: ("Leafwise cannot read this kind of file.", "unsupported_format", "This is a spreadsheet. Save it as a PDF."),
    416: ("The range starts beyond the file's end.", "bad_range", "The file has 1024 bytes."),
    422: ("The request is not valid.", "invalid_request", "question: Field required."),
    429: ("Too much has been asked.", "rate_limited", "That is too many questions at once."),
    503: ("A service is down. Try again.", "service_unavailable", "The storage service is not answering."),
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can fail in these ways."""
    return {status: _problem(status, *_EXAMPLES[status]) for status in statuses}


def _problem(status: int, description: str, code: str, detail: str) -> dict[str, Any]:
    example = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": code,
        "detail": detail,
    }
    body = {"schema": {"$ref": f"{SCHEMAS}Problem"}, "example": example}
    return {"description": description, "content": {"application/problem+json": body}}


def operation_id(route: APIRoute) -> str:
    return route.name


def serve_docs(app: FastAPI) -> None:
    """Swagger UI at `/docs`, from this host alone."""
    patch_fastapi(
        app,
        redirect_from_root_to_docs=False,
        title="Leafwise API",
        swagger_js_url="/docs/swagger-ui-bundle.js",
        swagger_css_url="/docs/swagger-ui.css",
        swagger_favicon_url="/docs/favicon.png",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True, "displayRequestDuration": True},
    )


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """With example replies, and the events of a streamed answer, which no route returns as JSON."""
        description = super().openapi()
        schemas = description["components"]["schemas"]
        if "AnswerEvent" not in schemas:
            event = TypeAdapter(AnswerEvent).json_schema(mode="serialization", ref_template=SCHEMAS + "{model}")
            merged = {**event.pop("$defs"), **schemas, "AnswerEvent": event}
            for example in example_replies():
                merged[type(example).__name__]["examples"] = [example.model_dump(mode="json")]
            description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            description["security"] = [{}, {"key": []}]
            description["components"]["schemas"] = dict(sorted(merged.items()))
        return description
