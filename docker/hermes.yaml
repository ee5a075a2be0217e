# Mounted at /etc/hermes/config.yaml, which outranks the config.yaml in Hermes' data folder and which the agent
# cannot write. Hermes fills in ${...} from its environment.
model:
  provider: ${HERMES_MODEL_PROVIDER}
  default: ${HERMES_MODEL}
  # Empty means the provider's own address. It also hides the OpenRouter address that the image's first start writes.
  base_url: ${HERMES_MODEL_BASE_URL}
approvals:
  # The default, "smart", lets a model approve.
  mode: manual
  timeout: ${HERMES_APPROVAL_TIMEOUT}
terminal:
  # Hermes asks for no approval on its container backends.
  backend: local
