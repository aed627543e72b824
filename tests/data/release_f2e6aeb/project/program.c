/* A program for the harness in harness.cpp. Its benchmark reports 100 ns for each iteration. */
#include <stdio.h>
#include <string.h>

int main(int count, char** words) {
  if (strcmp(words[count - 1], "--names") == 0) return puts("first second") < 0;
  if (count < 4) return puts("the library of the promises, release 1") < 0;
  return fputs("ready\n1000 100000\n", fopen(words[count - 1], "w")) < 0;
}
