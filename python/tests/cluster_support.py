import asyncio
import functools

import kmanifest
from kmanifest import kinds

POD = {"spec": {"containers": [{"name": "app", "image": "shop:1"}]}}


def in_asyncio(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(asyncio.wait_for(test(*arguments, **keywords), 60))

    return run


def settings(client, name="a", **data):
    module = kmanifest.async_kinds if isinstance(client, kmanifest.AsyncClient) else kinds
    return module.ConfigMap(client, name, manifest={"data": data})


def pod(client, **options):
    """A real server admits a Pod only once its namespace has the default account."""
    kinds.ServiceAccount(client, "default").apply()
    return kinds.Pod(client, "web", manifest=POD, **options)


def names(client):
    return [it.metadata.name for it in client.list("cm") if it.metadata.name != "kube-root-ca.crt"]


def relay(client):
    """A transport to the cluster of `client`, for all but watches."""
    statuses = {
        kmanifest.NotFoundError: (404, "NotFound"),
        kmanifest.AlreadyExistsError: (409, "AlreadyExists"),
    }

    def send(request):
        try:
            answer = client.raw(
                request.method, request.path, request.body.decode() or None, headers=request.headers
            )
        except tuple(statuses) as error:
            status, reason = statuses[type(error)]
            return status, {}, f'{{"kind": "Status", "code": {status}, "reason": "{reason}"}}'
        return kmanifest.HttpResponse(answer.status, {"content-type": "application/json"}, answer.text)

    return send
