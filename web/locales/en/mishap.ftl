mishap = Something went wrong in this page, so what it shows may be out of date.
mishap-reload = Reload
mishap-close = Close
