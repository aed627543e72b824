#!/bin/sh
# Makes the current folder a repository, in which the second of three commits doubles the cost. It
# also builds a harness, on the release's headers, and a program for it.
set -e
[ ! -d .git ] || exit 0
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_DATE=2026-01-01T00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00Z
git init --quiet --initial-branch=main
printf '/*\n!/project\n' >.git/info/exclude
for cost in 100 200 '(100 + 100)'; do
  echo "#define COST $cost" >project/cost.h
  git add project
  git -c user.name=Test -c user.email=test@example.com commit --quiet --message "Cost $cost"
done
mkdir harnesses
c++ -std=c++17 -O1 -w -shared -fPIC -Iinclude project/harness.cpp -o harnesses/harness.so
cc project/program.c -o program
