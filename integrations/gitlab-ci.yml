# Copy this job into .gitlab-ci.yml. Set the CI/CD variables GRIDPROOF_REPOSITORY (a git URL) and GRIDPROOF_REF (a tag).
gridproof:
  image: debian:12
  variables:
    GRIDPROOF_CACHE_DIR: $CI_PROJECT_DIR/.gridproof/cache
  cache:
    key: gridproof-$GRIDPROOF_REF-$CI_NODE_INDEX
    paths: [.gridproof]
    when: always
  before_script:
    - apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git
    - source=$(mktemp -d) && git clone --depth 1 --branch "$GRIDPROOF_REF" "$GRIDPROOF_REPOSITORY" "$source"
    - bash "$source/integrations/install-package" .gridproof/package
  script:
    - gridproof --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" --format text
      --format junit=gridproof.xml --format html=gridproof.html
  artifacts:
    when: always
    paths: [gridproof.html]
    reports:
      junit: gridproof.xml
