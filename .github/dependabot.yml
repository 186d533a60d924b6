version: 2
updates:
  - package-ecosystem: maven
    directory: /
    schedule: {interval: weekly}
    groups:
      maven:
        update-types: [minor, patch]
    ignore:
      # Later versions write a message meant for AI agents into the test output.
      - dependency-name: net.jqwik:jqwik
  - package-ecosystem: github-actions
    directory: /
    schedule: {interval: weekly}
