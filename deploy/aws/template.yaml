AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: a2a-gateway on Lambda and DynamoDB, behind a streaming function URL. See docs/aws.md.

Parameters:
  HermesApiUrl:
    Type: String
    Description: The address of Hermes' API server, which the function must be able to reach.
  HermesApiKey:
    Type: String
    NoEcho: true
  TablePrefix:
    Type: String
    Default: a2a-
    AllowedPattern: '[\w.-]{1,200}'
    Description: The function creates the tables that are missing. They stay when the stack is deleted.

Resources:
  JwtSecret:
    Type: AWS::SecretsManager::Secret
    Properties:
      GenerateSecretString:
        PasswordLength: 64
        ExcludePunctuation: true

  Gateway:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: ../../bundle/lambda
      Handler: dist/lambda.streamingHandler
      Runtime: nodejs24.x
      MemorySize: 1024
      Timeout: 300
      # The gateway checks its own tokens.
      FunctionUrlConfig:
        AuthType: NONE
        InvokeMode: RESPONSE_STREAM
      Environment:
        Variables:
          db_backend: dynamodb
          initialize_tables: "1"
          DYNAMODB_TABLE_PREFIX: !Ref TablePrefix
          JWT_SECRET_KEY: !Sub "{{resolve:secretsmanager:${JwtSecret}}}"
          HERMES_API_URL: !Ref HermesApiUrl
          HERMES_API_KEY: !Ref HermesApiKey
      Events:
        DueWork:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)
      Policies:
        - Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchGetItem
                - dynamodb:BatchWriteItem
                - dynamodb:CreateTable
                - dynamodb:DeleteItem
                - dynamodb:DescribeTable
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:Query
                - dynamodb:UpdateItem
                - dynamodb:UpdateTimeToLive
              Resource:
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}agents
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}gateway
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}keys
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}messages
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}settings
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}tasks
            - Effect: Allow
              Action: dynamodb:Query
              Resource:
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}agents/index/*
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}gateway/index/*
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}messages/index/*
                - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}tasks/index/*
            # Only for deleting a tenant.
            - Effect: Allow
              Action: dynamodb:Scan
              Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TablePrefix}gateway

Outputs:
  Url:
    Value: !GetAtt GatewayUrl.FunctionUrl
  JwtSecretArn:
    Description: Sign tokens with this secret.
    Value: !Ref JwtSecret
