source-files = Files
source-download = Download the source
source-code = Code
source-data = Data files
source-column-file = File
source-column-size = Size
source-no-bot = What was sent beside this module cannot be read as a bot. Download it to see it.
size-bytes =
    { $count ->
        [one] { $n } byte
       *[other] { $n } bytes
    }
size-kib = { $n } KiB
size-mib = { $n } MiB
findings-warnings =
    { $count ->
        [one] One warning
       *[other] { $n } warnings
    }
findings-left-out = Some files were left out
findings-named = your source names it
upload-left-out = Left out:
upload-too-large = An upload may hold { $size }, and these files hold more. The largest are:
