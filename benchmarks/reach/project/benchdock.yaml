build: {command: sh build, layouts: 1}
