# Checks each push with Kernel Clinic, and reports the points to GitHub Classroom.
name: Autograding Tests
on: [push, workflow_dispatch, repository_dispatch]
permissions:
  checks: write
  actions: read
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    if: github.actor != 'github-classroom[bot]'
    steps:
      - uses: actions/checkout@v4
      - name: Check the work
        id: clinic
        run: sudo bash .github/clinic/grade.sh "$GITHUB_OUTPUT"
      - name: Autograding Reporter
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          CLINIC_RESULTS: ${{ steps.clinic.outputs.result }}
        with:
          runners: clinic
