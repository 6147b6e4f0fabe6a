"""A learning platform on loopback, whose LTI is that of the package lti1p3platform.

Only its pages, its storage and dynamic registration, which that package lacks, are written here.
It prints its address. A test reads and changes `STATE` at /state.
"""

import html
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LineItemNotFoundException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

KEY, OTHER_KEY = (JWK.generate(kty="RSA", size=2048) for _ in range(2))
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PAGE = 2
STATE = {
    # By id: a name, an email and roles.
    "people": {},
    "tool": None,
    "links": [],
    "columns": [],
    # By column and then by person.
    "scores": {},
    # Statuses with which the next scores are answered. `null` lets one through.
    "outages": [],
    # Claims to put in launches, and whether to sign them with a key that is not the platform's.
    "forged": {},
    "other_key": False,
    "last_launch": None,
}


def pem(key, private):
    return key.export_to_pem(private_key=private, password=None).decode()


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self):
        tool = STATE["tool"]
        self._jwt_verify_options = {"verify_aud": False, "require": ["exp", "iat", "iss"]}
        self._registration = (
            Registration()
            .set_iss(HOME)
            .set_client_id("client-7")
            .set_deployment_id("deployment-1")
            .set_platform_public_key(pem(KEY, False))
            .set_platform_private_key(pem(KEY, True))
        )
        if tool:
            self._registration.set_oidc_login_url(tool["initiate_login_uri"])
            self._registration.set_launch_url(tool[TOOL]["target_link_uri"])
            self._registration.set_deeplink_launch_url(tool[TOOL]["messages"][0]["target_link_uri"])
            self._registration.set_tool_key_set_url(tool["jwks_uri"])

    def get_registration_by_params(self):
        return self._registration


class Received(Request):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, asked):
        assert asked["redirect_uri"] in STATE["tool"]["redirect_uris"]
        who, (course, link) = asked["login_hint"], asked["lti_message_hint"].split("/")
        person = STATE["people"][who]
        self.set_user_data(who, person["roles"], person.get("name"), person.get("email"))
        self.set_launch_context_claim(course, context_title=f"Course {course}")
        self.set_nrps(f"{HOME}/members?limit={PAGE}")
        if link == "new":
            self.set_dl(f"{HOME}/links", extra_data="opaque")
        else:
            self.set_resource_link_claim(link)
            item = STATE["links"][int(link)] if link.isdigit() else {}
            self.set_custom_parameters_claim(item.get("custom", {}))
            self.set_ags(f"{HOME}/columns", item.get("column"))
        self.set_extra_claims(STATE["forged"])
        if "exp" in STATE["forged"]:
            self.set_id_token_expiration(None)

    def get_launch_data(self):
        message, state = super().get_launch_data()
        return message | STATE["forged"], state

    def render_launch_form(self, launch):
        if STATE["other_key"]:
            launch["id_token"] = resign(launch["id_token"], self._registration.get_kid())
        STATE["last_launch"] = launch
        fields = "".join(
            f'<input type="hidden" name="{name}" value="{html.escape(launch[name])}">'
            for name in ["id_token", "state"]
        )
        form = f'<form method="post" action="{launch["launch_url"]}">{fields}</form>'
        return form + "<script>document.forms[0].submit()</script>"


def resign(token, kid):
    claims = jwt.decode(token, options={"verify_signature": False})
    return Registration.encode_and_sign(claims, pem(OTHER_KEY, True), {"kid": kid})


def add_column(column):
    # As in Moodle, its address has a query.
    column["id"] = f"{HOME}/columns/{len(STATE['columns'])}?type_id=1"
    STATE["columns"].append(column)
    return column


class Grades(AssignmentsGradesService):
    def find_lineitems(self, resource_id):
        found = [it for it in STATE["columns"] if it and it["resourceId"] == resource_id]
        return {"content": found, "has_next": False}

    def find_lineitem(self, line_item_id):
        if not STATE["columns"][int(line_item_id)]:
            raise LineItemNotFoundException
        return STATE["columns"][int(line_item_id)]

    def create_lineitem(self, column):
        return add_column(column)

    def update_score(self, line_item_id, score):
        self.find_lineitem(line_item_id)
        assert self.request.content_type == "application/vnd.ims.lis.v1.score+json"
        STATE["scores"].setdefault(line_item_id, {})[score["userId"]] = score
        return UpdateScoreStatus.SUCCESS

    update_lineitem = delete_lineitem = get_results = None


class Members(NamesRoleProvisioningService):
    def get_member_data_page(self, limit, page=1):
        people = [{"user_id": who, **person} for who, person in STATE["people"].items()]
        return {
            "content": people[(page - 1) * limit :][:limit],
            "has_next": len(people) > page * limit,
        }

    def get_context_by_id(self):
        return Context("ai", "AI", "Course ai")


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, headers=()):
        is_page = isinstance(body, str)
        text = (
            '<!doctype html><link rel="icon" href="data:,">' + body if is_page else json.dumps(body)
        )
        self.send_response(status)
        for name, value in [
            ("Content-Type", "text/html" if is_page else "application/json"),
            *headers,
        ]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        url, kind = urlsplit(self.path), self.headers.get("Content-Type", "")
        query = dict(parse_qsl(url.query))
        request = Received(
            {
                "method": self.command,
                "get_data": query,
                "form_data": dict(parse_qsl(body)),
                "headers": self.headers,
                "content_type": kind,
                "json": json.loads(body) if "json" in kind else None,
            }
        )
        self.route(url.path.split("/")[1:], query, request)

    do_POST = do_GET

    def route(self, path, query, request):
        platform = Platform()
        grades = Grades(request, platform, f"{HOME}/columns")
        match path:
            case ["state"]:
                STATE.update(request.json or {})
                self.answer(STATE)
            case ["frame"]:
                self.answer(
                    f'<iframe width="900" height="600" src="{html.escape(query["src"])}"></iframe>'
                )
            case ["configuration"]:
                ends = {
                    "authorization_endpoint": "auth",
                    "token_endpoint": "token",
                    "jwks_uri": "keys",
                }
                ends["registration_endpoint"] = "register"
                self.answer(
                    {"issuer": HOME} | {name: f"{HOME}/{end}" for name, end in ends.items()}
                )
            case ["register"]:
                assert self.headers["Authorization"] == "Bearer once"
                STATE["tool"] = request.json
                self.answer({"client_id": "client-7", TOOL: {"deployment_id": "deployment-1"}})
            case ["keys"]:
                self.answer(platform.get_jwks())
            case ["token"]:
                self.answer(platform.get_access_token(request.form_data))
            case ["open", who, course, link]:
                login = Login(request, platform)
                login.set_lti_message_hint(f"{course}/{link}")
                self.answer("", 302, [("Location", login.initiate_login(who))])
            case ["auth"]:
                self.answer(Launch(request, platform).lti_launch())
            case ["links"]:
                (item,) = platform.validate_deeplinking_resp(request.form_data)
                assert (
                    platform._jwt["body"]["https://purl.imsglobal.org/spec/lti-dl/claim/data"]
                    == "opaque"
                )
                STATE["links"].append(item | {"column": add_column(item["lineItem"])["id"]})
                self.answer("<h1>Added</h1>")
            case ["members"]:
                query.update({name: int(value) for name, value in query.items()})
                members = Members(request, platform, f"{HOME}/members")
                page = members.handle_resp(members.handle_get_members)
                following = page.result.pop("next", None)
                self.answer(
                    page.result,
                    page.code,
                    [("Link", generate_next_link(following))] if following else [],
                )
            case ["columns", _, "scores"] if STATE["outages"] and (
                status := STATE["outages"].pop(0)
            ):
                self.answer({"error": "try later"}, status, [("Retry-After", "1")])
            case ["columns", number, "scores"]:
                assert query == {"type_id": "1"}
                done = grades.handle_resp(grades.handle_update_score, line_item_id=number)
                self.answer(done.result, done.code)
            case ["columns", number]:
                found = grades.handle_resp(grades.handle_get_lineitem, line_item_id=number)
                self.answer(found.result, found.code)
            case ["columns"] if self.command == "POST":
                made = grades.handle_resp(grades.handle_create_lineitem)
                self.answer(made.result, made.code)
            case ["columns"]:
                found = grades.handle_resp(grades.handle_get_lineitems)
                self.answer(found.result["content"], found.code)


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
# Under another name than the tool's, so that browsers take it for another site.
HOME = f"http://localhost:{server.server_port}"
print(HOME, flush=True)
server.serve_forever()
