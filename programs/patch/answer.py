"""Reads questions about CUDA source as JSON, and prints the answers. source.cpp runs it."""

import json
import sys
import traceback

EXIT_NO_PARSER = 3


def main() -> int:
    try:
        from patcher.reading.files import Project
        from patcher.requests import Answerer
    except (ImportError, ValueError) as error:  # the latter, if the grammar is of another version
        print(error, file=sys.stderr)
        return EXIT_NO_PARSER
    request = json.load(sys.stdin.buffer)
    answerer = Answerer(Project(request["root"], request["built"]))
    answer = getattr(answerer, request["verb"])
    answers = []
    for question in request["questions"]:
        try:
            answers.append(answer(question))
        except Exception:  # one source that cannot be read must not cost the other answers
            traceback.print_exc()
            answers.append({})
    json.dump(answers, sys.stdout)
    return 0


if __name__ == "__main__":
    sys.exit(main())
