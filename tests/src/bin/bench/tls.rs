//! HTTPS in front of a fake.

use std::sync::Arc;

use anyhow::Result;
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::installed;

/// Returns the `https://` address. It serves until the benchmark ends.
pub async fn in_front_of(url: &str) -> Result<String> {
    let config = ServerConfig::builder_with_provider(Arc::new(default_provider()))
        .with_safe_default_protocol_versions()?;
    let config = config.with_no_client_auth().with_single_cert(
        vec![CertificateDer::from_pem_file(installed("certificate.pem"))?],
        PrivateKeyDer::from_pem_file(installed("key.pem"))?,
    )?;
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let (address, fake) = (listener.local_addr()?, url.trim_start_matches("http://").to_owned());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(acceptor.clone(), client, fake.clone()));
        }
    });
    Ok(format!("https://{address}"))
}

async fn relay(acceptor: TlsAcceptor, client: TcpStream, fake: String) -> Result<()> {
    let mut fake = TcpStream::connect(fake).await?;
    client.set_nodelay(true)?;
    fake.set_nodelay(true)?;
    copy_bidirectional(&mut acceptor.accept(client).await?, &mut fake).await?;
    Ok(())
}
