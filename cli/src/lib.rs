//! A bot tournament server, and the contestant's command line.
