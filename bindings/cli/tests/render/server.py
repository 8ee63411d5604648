"""A function that serves only v1beta1. It prints its port, and ends with its standard input."""

import itertools
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from crossplane.pythonic.proto.v1 import run_function_pb2 as fn
from google.protobuf import json_format


def field(number, content):
    length, size = bytearray(), len(content)
    while size > 127:
        length.append(size & 127 | 128)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content


def nested(levels):
    """A response whose context has that many levels, which is more than protobuf would build."""
    struct = b""
    for _ in range(levels - 1):
        struct = field(1, field(1, b"a") + field(2, field(5, struct)))
    return field(4, struct)


def run(data, call):
    request = fn.RunFunctionRequest.FromString(data)
    asked = json_format.MessageToDict(request.input)
    response = json_format.ParseDict(asked.get("response", {}), fn.RunFunctionResponse())
    response.context["request"] = json_format.MessageToDict(request)
    match asked.get("fault"):
        case "nan":
            response.context["number"] = float("nan")
        case "large":
            response.context["text"] = "x" * (33 << 20)
        case "garbage":
            return iter([b"\xff\xff"])
        case "endless":
            return itertools.repeat(response.SerializeToString())
        case "slow":
            time.sleep(2)
        case "status":
            call.abort(grpc.StatusCode.INTERNAL, "cannot\nlog in with tr0ub4dor")
    return iter([nested(int(asked["levels"])) if "levels" in asked else response.SerializeToString()])


service = "apiextensions.fn.proto.v1beta1.FunctionRunnerService"
handler = grpc.method_handlers_generic_handler(service, {"RunFunction": grpc.unary_stream_rpc_method_handler(run)})
server = grpc.server(ThreadPoolExecutor(4), [handler])
port = server.add_insecure_port("127.0.0.1:0")
server.start()
print(port, flush=True)
sys.stdin.read()
