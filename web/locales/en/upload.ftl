upload-folder = Choose a folder
upload-no-files = There is no file there that can be read.
