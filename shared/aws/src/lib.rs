//! The SQS queue and the cached Secrets Manager secret.
