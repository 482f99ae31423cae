AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: reqreview, which reviews requirement documents from Confluence, Jira and Slack

# Each parameter but AlarmEmail is the setting of the same name. Only the first two have no
# default. Tokens are never parameters: `reqreview setup --store` puts them in the secrets.
Parameters:
  ReviewModel:
    Type: String
    Description: openai:ID, anthropic:ID, bedrock:ID, or rules for no model
    AllowedPattern: ^(rules|(openai|anthropic|bedrock):\S+)$
    ConstraintDescription: must be openai:ID, anthropic:ID, bedrock:ID or rules
  QuotableSpaces:
    Type: String
    Description: Confluence spaces whose pages may be quoted on tickets; * for all, empty for none
    AllowedPattern: ^(\*|~?[\w:.@-]+(, ?~?[\w:.@-]+)*)?$
    ConstraintDescription: must be space keys separated by commas, or *, or empty
  AtlassianSiteUrl:
    Type: String
    Description: Such as https://acme.atlassian.net; empty for Slack alone
    Default: ""
    AllowedPattern: ^(https://[A-Za-z0-9.-]+/?)?$
    ConstraintDescription: must be like https://acme.atlassian.net, with no path, or empty
  AtlassianCloudId:
    Type: String
    Description: For a scoped or service-account token; empty for a classic one
    Default: ""
    AllowedPattern: ^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$
    ConstraintDescription: must be the cloudId shown at your site's /_edge/tenant_info, or empty
  AlarmEmail:
    Type: String
    Description: Who hears of alarms; empty for nobody
    Default: ""
    AllowedPattern: ^([^@\s,]+@[^@\s,]+\.[^@\s,]+)?$
    ConstraintDescription: must be one e-mail address, or empty
  GraderModel:
    Type: String
    Description: Empty for the reviewer's own model
    Default: ""
    AllowedPattern: ^((openai|anthropic|bedrock):\S+)?$
    ConstraintDescription: must be openai:ID, anthropic:ID, bedrock:ID or empty
  SlackChannels:
    Type: String
    Description: Channels where the bot answers; empty for wherever it is invited
    Default: ""
    AllowedPattern: ^([CG][A-Z0-9]+(, ?[CG][A-Z0-9]+)*)?$
    ConstraintDescription: must be channel ids such as C0123ABCD separated by commas, or empty
  ReviewsEnabled:
    Type: String
    Description: The kill switch
    Default: "true"
    AllowedValues: ["true", "false"]
  OpenaiBaseUrl:
    Type: String
    Description: Another Chat Completions endpoint, such as Azure's; empty for OpenAI's
    Default: ""
    AllowedPattern: ^(https://\S+)?$
    ConstraintDescription: must be an https:// URL, or empty
  AnthropicBaseUrl:
    Type: String
    Description: Another Messages endpoint; empty for Anthropic's
    Default: ""
    AllowedPattern: ^(https://\S+)?$
    ConstraintDescription: must be an https:// URL, or empty
  AtlassianApiUrl:
    Type: String
    Description: Another gateway for scoped tokens; empty for Atlassian's
    Default: ""
    AllowedPattern: ^(https://\S+)?$
    ConstraintDescription: must be an https:// URL, or empty
  SlackApiUrl:
    Type: String
    Description: Another Web API endpoint; empty for Slack's
    Default: ""
    AllowedPattern: ^(https://\S+)?$
    ConstraintDescription: must be an https:// URL, or empty

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  UsesBedrock: !Or
    - !Equals [!Select [0, !Split [":", !Ref ReviewModel]], bedrock]
    - !Equals [!Select [0, !Split [":", !Ref GraderModel]], bedrock]

Globals:
  Function:
    CodeUri: .
    Runtime: provided.al2023
    Handler: bootstrap
    Architectures: [x86_64]
    Environment:
      Variables:
        # Absent when deployed. `sam local` can set only the variables that are named here.
        AWS_ENDPOINT_URL: !Ref AWS::NoValue
        QUEUE_URL: !Ref Jobs
        REVIEWS_ENABLED: !Ref ReviewsEnabled

Resources:
  # Ingress

  Api:
    Type: AWS::Serverless::HttpApi
    Properties:
      DefaultRouteSettings:
        ThrottlingBurstLimit: 500
        ThrottlingRateLimit: 50

  Ingress:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties:
        Binary: ingress
    Properties:
      Description: Authenticates a request and queues its job
      MemorySize: 512
      Timeout: 15
      Role: !GetAtt IngressRole.Arn
      LoggingConfig:
        LogGroup: !Ref IngressLogs
      Environment:
        Variables:
          SECRET_ID: !Ref IngressSecret
          SLACK_CHANNELS: !Ref SlackChannels
      Events:
        Confluence:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /confluence/webhook/analyze}
        Jira:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /jira/webhook/analyze}
        Slack:
          Type: HttpApi
          Properties: {ApiId: !Ref Api, Method: POST, Path: /slack/events}

  # A change to GenerateSecretString replaces the secret's content, stored tokens included.
  IngressSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: !Sub ${AWS::StackName}/ingress
      Description: A JSON object with ATLASSIAN_WEBHOOK_SECRET and SLACK_SIGNING_SECRET
      GenerateSecretString:
        SecretStringTemplate: "{}"
        GenerateStringKey: ATLASSIAN_WEBHOOK_SECRET
        PasswordLength: 48
        ExcludePunctuation: true

  IngressLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /reqreview/${AWS::StackName}/ingress
      RetentionInDays: 30

  IngressRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: ingress
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt IngressLogs.Arn
              - Effect: Allow
                Action: ["secretsmanager:GetSecretValue"]
                Resource: !Ref IngressSecret
              - Effect: Allow
                Action: ["sqs:SendMessage"]
                Resource: !GetAtt Jobs.Arn

  # Queues

  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-jobs.fifo
      FifoQueue: true
      SqsManagedSseEnabled: true
      # The worker's timeout plus a minute. A retry sets a shorter one.
      VisibilityTimeout: 660
      # A job that expires reaches no dead-letter queue, so wait as long as SQS allows.
      MessageRetentionPeriod: 1209600
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 5

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub ${AWS::StackName}-dead-letters.fifo
      FifoQueue: true
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600

  # Worker

  Worker:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties:
        Binary: worker
    Properties:
      Description: Reads, reviews and posts
      MemorySize: 1024
      Timeout: 600
      Role: !GetAtt WorkerRole.Arn
      LoggingConfig:
        LogGroup: !Ref WorkerLogs
      Environment:
        Variables:
          SECRET_ID: !Ref WorkerSecret
          REVIEW_MODEL: !Ref ReviewModel
          GRADER_MODEL: !Ref GraderModel
          QUOTABLE_SPACES: !Ref QuotableSpaces
          ATLASSIAN_SITE_URL: !Ref AtlassianSiteUrl
          ATLASSIAN_CLOUD_ID: !Ref AtlassianCloudId
          ATLASSIAN_API_URL: !Ref AtlassianApiUrl
          OPENAI_BASE_URL: !Ref OpenaiBaseUrl
          ANTHROPIC_BASE_URL: !Ref AnthropicBaseUrl
          SLACK_API_URL: !Ref SlackApiUrl
      Events:
        Jobs:
          Type: SQS
          Properties:
            Queue: !GetAtt Jobs.Arn
            # One job has the whole timeout, and its failure holds back no other.
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]
            # Caps model spend. Reserved concurrency would throttle, and that uses up receives.
            ScalingConfig:
              MaximumConcurrency: 5

  # A change to SecretString replaces the stored tokens.
  WorkerSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Name: !Sub ${AWS::StackName}/worker
      Description: >-
        A JSON object with ATLASSIAN_EMAIL, ATLASSIAN_API_TOKEN, SLACK_BOT_TOKEN, OPENAI_API_KEY
        and ANTHROPIC_API_KEY
      SecretString: "{}"

  WorkerLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /reqreview/${AWS::StackName}/worker
      RetentionInDays: 30

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: lambda.amazonaws.com}}
      Policies:
        - PolicyName: worker
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: !GetAtt WorkerLogs.Arn
              - Effect: Allow
                Action: ["secretsmanager:GetSecretValue"]
                Resource: !Ref WorkerSecret
              - Effect: Allow
                Action:
                  - sqs:SendMessage
                  - sqs:ChangeMessageVisibility
                  # Lambda polls the queue with these.
                  - sqs:ReceiveMessage
                  - sqs:DeleteMessage
                  - sqs:GetQueueAttributes
                Resource: !GetAtt Jobs.Arn
              - !If
                - UsesBedrock
                # An inference profile calls its model in other regions too.
                - Effect: Allow
                  Action: ["bedrock:InvokeModel"]
                  Resource:
                    - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/*
                    - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:application-inference-profile/*
                - !Ref AWS::NoValue

  # Alarms and dashboard

  Alarms:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref Alarms
      Protocol: email
      Endpoint: !Ref AlarmEmail

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request got no answer. Fix the cause in the worker's log, then redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A request has waited for 15 minutes. The worker is failing or overloaded.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Jobs.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 900
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  CredentialErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A token or key is missing or was refused. `reqreview doctor` says which.
      Namespace: ReqReview
      MetricName: CredentialErrors
      Dimensions: [{Name: Function, Value: !Ref Worker}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  UnverifiedRateAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        Over half of an hour's reviews, of five or more, were unverified or fell back to the rules.
      Metrics:
        - Id: rate
          Expression: IF(reviews >= 5, (FILL(unverified, 0) + FILL(fallbacks, 0)) / reviews, 0)
        - Id: reviews
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: ReqReview
              MetricName: Reviews
              Dimensions: [{Name: Function, Value: !Ref Worker}]
            Period: 3600
            Stat: Sum
        - Id: unverified
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: ReqReview
              MetricName: Unverified
              Dimensions: [{Name: Function, Value: !Ref Worker}]
            Period: 3600
            Stat: Sum
        - Id: fallbacks
          ReturnData: false
          MetricStat:
            Metric:
              Namespace: ReqReview
              MetricName: Fallbacks
              Dimensions: [{Name: Function, Value: !Ref Worker}]
            Period: 3600
            Stat: Sum
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # Automation shows a refusal only in its audit log, so the person who pressed sees nothing.
  NotAcceptedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Ingress could not accept a request, or reviews are paused. See its log.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardName: !Sub ${AWS::StackName}-${AWS::Region}
      DashboardBody: !Sub |
        {"start": "-P7D", "widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Reviews by status", "region": "${AWS::Region}",
            "stat": "Sum", "period": 3600, "stacked": true, "metrics": [
              ["ReqReview", "Verified", "Function", "${Worker}"],
              ["ReqReview", "Unverified", "Function", "${Worker}"],
              ["ReqReview", "RulesOnly", "Function", "${Worker}"],
              ["ReqReview", "NotReviewable", "Function", "${Worker}"],
              ["ReqReview", "Unchanged", "Function", "${Worker}"],
              ["ReqReview", "Notices", "Function", "${Worker}"]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Time to review", "region": "${AWS::Region}", "period": 3600, "metrics": [
              ["ReqReview", "TimeToReview", "Function", "${Worker}", {"stat": "p50", "label": "median"}],
              ["ReqReview", "TimeToReview", "Function", "${Worker}", {"stat": "p95", "label": "95th percentile"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Tokens", "region": "${AWS::Region}", "stat": "Sum", "period": 3600, "metrics": [
              ["ReqReview", "InputTokens", "Function", "${Worker}"],
              ["ReqReview", "OutputTokens", "Function", "${Worker}"]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Queue age and dead letters", "region": "${AWS::Region}",
            "stat": "Maximum", "period": 300, "metrics": [
              ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${Jobs.QueueName}",
                {"label": "oldest job"}],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetters.QueueName}",
                {"label": "dead letters", "yAxis": "right"}]]}},
          {"type": "metric", "width": 8, "height": 6, "properties": {
            "title": "Trouble", "region": "${AWS::Region}", "stat": "Sum", "period": 3600, "metrics": [
              ["ReqReview", "Retries", "Function", "${Worker}"],
              ["ReqReview", "Fallbacks", "Function", "${Worker}"],
              ["ReqReview", "CredentialErrors", "Function", "${Worker}"],
              ["ReqReview", "Undelivered", "Function", "${Worker}"]]}}]}

Outputs:
  ConfluenceUrl:
    Description: For the Confluence Automation rule
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/confluence/webhook/analyze
  JiraUrl:
    Description: For the Jira Automation rule
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/jira/webhook/analyze
  SlackUrl:
    Description: The Slack app's request URL
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/slack/events
  IngressSecretName:
    Description: Holds the webhook secret and Slack's signing secret
    Value: !Sub ${AWS::StackName}/ingress
  WorkerSecretName:
    Description: Holds the Atlassian, Slack and model tokens
    Value: !Sub ${AWS::StackName}/worker
  QueueUrl:
    Description: The job queue
    Value: !Ref Jobs
  DeadLetterQueueUrl:
    Description: Jobs that could not be answered
    Value: !Ref DeadLetters
