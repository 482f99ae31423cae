"""The least that ingress could be in Python: the same two AWS calls, and a bare runtime loop."""

import hmac
import http.client
import json
import os
import uuid
from typing import Any

import boto3

aws = boto3.Session(region_name=os.environ["AWS_REGION"])
sqs = aws.client("sqs")
secret = aws.client("secretsmanager").get_secret_value(SecretId=os.environ["SECRET_ID"])
webhook_secret = json.loads(secret["SecretString"])["ATLASSIAN_WEBHOOK_SECRET"]


def handle(event: dict[str, Any]) -> dict[str, Any]:
    if not hmac.compare_digest(event["headers"].get("x-webhook-secret", ""), webhook_secret):
        return {"statusCode": 401}
    page_id = json.loads(event["body"])["pageId"]
    sqs.send_message(
        QueueUrl=os.environ["QUEUE_URL"],
        MessageBody=event["body"],
        MessageGroupId=page_id,
        MessageDeduplicationId=uuid.uuid4().hex,
    )
    return {"statusCode": 202, "body": json.dumps({"status": "started", "pageId": page_id})}


runtime = http.client.HTTPConnection(os.environ["AWS_LAMBDA_RUNTIME_API"])
while True:
    runtime.request("GET", "/2018-06-01/runtime/invocation/next")
    invocation = runtime.getresponse()
    answer = json.dumps(handle(json.load(invocation)))
    request_id = invocation.headers["Lambda-Runtime-Aws-Request-Id"]
    runtime.request("POST", f"/2018-06-01/runtime/invocation/{request_id}/response", answer)
    runtime.getresponse().read()
